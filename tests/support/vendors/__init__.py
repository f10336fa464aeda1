"""A server on loopback that speaks each provider's own wire format, and refuses what that provider refuses.

    with Vendors() as vendors:
        vendors.point(monkeypatch)
        vendors.script(Move("Hello.", thinking=3000))
        ...                                    # use any "openai/", "anthropic/", "gemini/" or "ollama_chat/" model
        assert not vendors.refused

A `Move` says what the model does, and the request's path picks the format. An `Answer` is sent as it is. The shapes
follow the providers' SDK packages and litellm's source; none was recorded from a provider.
"""

from support.provider import KEY, Answer, Provider
from support.vendors import anthropic, gemini, ollama, openai
from support.vendors.moves import Move, RefusedError

__all__ = ["Move", "Vendors"]

_ROUTES = {
    "/chat/completions": openai.chat,
    "/responses": openai.responses,
    "/messages": anthropic.messages,
    ":streamGenerateContent": gemini.generate,
    "/api/chat": ollama.chat,
}


class Vendors(Provider):
    def __init__(self, *moves):
        super().__init__(*moves)
        self.refused = []
        """The reason for each request that was refused."""

    @property
    def env(self):
        bases = dict.fromkeys(("ANTHROPIC_API_BASE", "GEMINI_API_BASE", "OLLAMA_API_BASE"), self.url)
        return {**super().env, **bases, "ANTHROPIC_API_KEY": KEY, "GEMINI_API_KEY": KEY}

    def _answer(self, request):
        speak = next((speak for path, speak in _ROUTES.items() if path in request.path), None)
        if speak is None:  # Such as litellm asking Ollama about a model.
            return Answer(status=404, body="{}")
        with self._lock:
            self.requests.append(request)
            move = self._answers[0](request) if callable(self._answers[0]) else self._answers[0]
            try:
                answer = move if isinstance(move, Answer) else speak(request, move)
            except RefusedError as refusal:
                self.refused.append(str(refusal))
                return refusal.answer
            self._answers = self._answers[1:] or self._answers
            return answer
