# An MCP server for readers, with the index inside it. examples/workflows/server.yml builds it on every push.
#
#   mdkc-index export -o index.jsonl && docker build -t docs-mcp .
#   docker run -p 8000:8000 -e MDKC_MCP_TOKEN docs-mcp --allow-host mcp.example.com
#
# For public docs, give --public in place of the token. If the site publishes its index, delete the COPY line and put
# the site's address in place of index.jsonl. The server then follows the site, and the image is built only once.
FROM python:3.13-slim

RUN python -m pip install --no-cache-dir "mdkc-index[mcp] @ https://github.com/OWNER/mdkc-index/archive/v3.tar.gz"
RUN useradd --create-home reader
USER reader
WORKDIR /home/reader
COPY --chown=reader index.jsonl index.jsonl

EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["mdkc-index", "mcp", "--http", "0.0.0.0:8000", "docs=index.jsonl"]
