site_name: Garden
site_url: https://garden.example/
nav:
- Watering: water.md
- pots.md
markdown_extensions: [pymdownx.snippets]
