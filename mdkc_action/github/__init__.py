"""The GitHub Action: what the steps in action.yml run."""
