"""An embedding model behind an OpenAI-compatible endpoint, and a reranker behind the usual `/rerank`."""

import math
import time
from collections.abc import Sequence
from typing import Any

import openai
from openai.types import CreateEmbeddingResponse

from mdkc_action.config.endpoint import Endpoint, find_endpoint
from mdkc_action.config.settings import Settings
from mdkc_action.enrich import faults
from mdkc_action.enrich.client import pause_after
from mdkc_action.enrich.faults import CallFault, FaultKind
from mdkc_action.errors import MdkcError

_ATTEMPTS = 4
_CHECK = "Check embedding_model and embedding_base_url, which usually ends in /v1."
_CHECK_RERANKER = "Check rerank_model, and rerank_base_url, to which /rerank is added."
_PASSING = (FaultKind.LIMITED, FaultKind.SERVER, FaultKind.UNREACHABLE)
_SHORTEST = 200  # characters; a model that refuses this much is refusing for another reason


class RemoteModel:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.embedding_model
        self._endpoint = find_endpoint(settings, "embedding_base_url")
        self._client = self._endpoint.connect(settings.request_seconds, max_retries=0)

    def embed(self, texts: list[str]) -> list[Sequence[float]]:
        for attempt in range(1, _ATTEMPTS + 1):
            if not isinstance(result := self._request(texts), CallFault):
                return result
            fault = result
            if self._is_too_much(texts, fault):
                return self._embed_less(texts)
            if fault.kind not in _PASSING or attempt == _ATTEMPTS:
                break
            time.sleep(pause_after(fault, attempt))
        raise MdkcError(f"Embedding failed: {fault.cause}. {_fix(fault, self._endpoint, _CHECK)}")

    def _is_too_much(self, texts: list[str], fault: CallFault) -> bool:
        """Servers word an overflow in many ways, so a request is too much if it fails where a single word does not."""
        can_shrink = len(texts) > 1 or len(texts[0]) > _SHORTEST
        if not can_shrink or fault.kind not in (FaultKind.CHUNK, FaultKind.REJECTED, FaultKind.SERVER):
            return False
        if isinstance(self._request(["word"]), CallFault):
            return False
        # A server's fault may have passed meanwhile, and must not cost a text its tail.
        return fault.kind is not FaultKind.SERVER or isinstance(self._request(texts), CallFault)

    def _embed_less(self, texts: list[str]) -> list[Sequence[float]]:
        if len(texts) > 1:
            return self.embed(texts[: len(texts) // 2]) + self.embed(texts[len(texts) // 2 :])
        return self.embed([texts[0][: len(texts[0]) * 3 // 4]])  # a local model drops the tail too

    def _request(self, texts: list[str]) -> list[Sequence[float]] | CallFault:
        try:
            # The SDK's own method always names an encoding. Some servers lack base64, and Voyage refuses "float".
            body = {"model": self._name, "input": texts}
            reply = self._client.post("/embeddings", cast_to=CreateEmbeddingResponse, body=body)
            if fault := faults.fault_inside(reply.model_extra or {}, self._endpoint, self._name):
                return fault
            vectors: list[Sequence[float]] = [item.embedding for item in sorted(reply.data, key=lambda i: i.index or 0)]
            if len(vectors) == len(texts) and all(0 < math.hypot(*vector) < math.inf for vector in vectors):
                return vectors
        except openai.APIError as error:
            return faults.classify(error, self._endpoint, self._name)
        except (ValueError, TypeError, AttributeError):  # a 200 that holds a page, an error or nothing
            pass
        raise MdkcError(f"Embedding failed: {self._endpoint.host} did not answer with a vector for each text. {_CHECK}")


class RemoteReranker:
    """It speaks the shape that Cohere, Jina, Voyage, vLLM and llama.cpp share, or else that of Hugging Face's TEI."""

    def __init__(self, settings: Settings) -> None:
        self._name = settings.rerank_model
        self._endpoint = find_endpoint(settings, "rerank_base_url")
        self._client = self._endpoint.connect(settings.request_seconds, max_retries=0)
        self._texts_field = "documents"

    def rerank(self, query: str, texts: list[str]) -> list[float]:
        for attempt in range(1, _ATTEMPTS + 1):
            if not isinstance(result := self._request(query, texts), CallFault):
                return result
            fault = result
            if "missing field `texts`" in fault.detail:
                self._texts_field = "texts"
                continue
            if (fault.kind is FaultKind.CHUNK or "too large" in fault.detail) and (
                most := max(map(len, texts))
            ) > _SHORTEST:
                return self.rerank(query, [text[: most * 3 // 4] for text in texts])  # a local model drops tails too
            if fault.kind not in _PASSING or attempt == _ATTEMPTS:
                break
            time.sleep(pause_after(fault, attempt))
        raise MdkcError(f"Reranking failed: {fault.cause}. {_fix(fault, self._endpoint, _CHECK_RERANKER)}")

    def _request(self, query: str, texts: list[str]) -> list[float] | CallFault:
        url = self._endpoint.url.removesuffix("/rerank") + "/rerank"
        try:
            body: dict[str, object] = {"model": self._name, "query": query, self._texts_field: texts}
            if self._texts_field == "texts":
                body |= {"truncate": True, "raw_scores": True}  # as a local model does
            reply: Any = self._client.post(url, cast_to=object, body=body)
            if isinstance(reply, list):
                by_index = {result["index"]: float(result["score"]) for result in reply}
            else:
                results = reply.get("results") or reply["data"]
                by_index = {result["index"]: float(result["relevance_score"]) for result in results}
            if all(map(math.isfinite, scores := [by_index[index] for index in range(len(texts))])):
                return scores
        except openai.APIError as error:
            return faults.classify(error, self._endpoint, self._name)
        except (ValueError, TypeError, AttributeError, LookupError):  # a 200 that holds a page, an error or nothing
            pass
        raise MdkcError(f"Reranking failed: {self._endpoint.host} did not score each text. {_CHECK_RERANKER}")


def _fix(fault: CallFault, endpoint: Endpoint, otherwise: str) -> str:
    if fault.status in (401, 403):
        return endpoint.key_advice
    return "Try again later." if fault.kind in (FaultKind.LIMITED, FaultKind.SERVER) else otherwise
