"""The `publish` input: llms.txt and the pages' Markdown, written into a built site."""

from dataclasses import replace
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.github.indexer import Indexer
from mdkc_action.github.runner import log


def publish_site(indexer: Indexer) -> None:
    """Publish from the index that this run has built or checked, wherever that is."""
    from mdkc_action.publish.publish import publish

    inputs, result = indexer.job.inputs, indexer.job.result
    index = result.index or indexer.checkout.index
    if inputs.mode == "commit" and not indexer.checkout.built:
        # That index is of the branch's newest commit, and the site was built from the checkout.
        index = indexer.copy_for_checkout(index)
    try:
        published = publish(replace(indexer.checkout, index=index), Path(inputs.publish), inputs.publish_site or None)
    except MdkcError as error:
        raise MdkcError(f"publish: {str(error).replace('--site', 'publish-site')}") from None
    for warning in published.warnings:
        result.say("notice", warning)
    for problem in published.problems:
        result.say("error" if inputs.strict else "warning", f"{inputs.publish}/{problem}, so it was not written.")
    log(published.summary())
