"""`scan --json`: a line a conversation, written as it is judged, so that a long one is never held whole."""

from collections.abc import Sequence
from typing import IO

import msgspec

from earlybell import Assessment, Detector
from earlybell_server.exports.messages import Message
from earlybell_server.scanning.judgement import Contact, Judgement

_encode = msgspec.json.Encoder().encode


class JsonLines:
    def __init__(self, detector: Detector, out: IO[bytes]) -> None:
        self._detector = detector
        self._out = out

    def begin(self, judgement: Judgement) -> None:
        self._out.write(b'{"id":%b,"readings":[' % _encode(judgement.chat.id))

    def add(self, messages: Sequence[Message], assessments: Sequence[Assessment]) -> None:
        if assessments and assessments[0].line > 1:
            self._out.write(b",")
        self._out.write(_encode(list(map(self._reading, messages, assessments)))[1:-1])

    def end(self, judgement: Judgement) -> None:
        chat = judgement.chat
        contacts = sorted(judgement.contacts.values(), key=lambda contact: -judgement.level_of(contact).rank)
        rest = {
            "title": chat.title,
            "file": chat.file,
            "app": chat.app,
            "model": self._detector.model_id,
            "child": judgement.child,
            "age_band": judgement.conversation.band,
            "actors": [
                {"name": name, "messages": judgement.written[name], "age": judgement.conversation.age(name)}
                for name in chat.people
            ],
            "notes": chat.notes,
            "gaps": judgement.gaps,
            "complete": not chat.problems,
            "skipped": chat.skipped.total(),
            "skipped_as": dict(chat.skipped),
            "messages": len(chat.messages),
            "level": judgement.level,
            "first_alert": judgement.first_alert,
            "contacts": [_contact(judgement, contact) for contact in contacts],
        }
        self._out.write(b"],%b\n" % _encode(rest)[1:])

    def _reading(self, message: Message, assessment: Assessment) -> dict[str, object]:
        reading, strategies = assessment.reading, assessment.strategies
        low, medium, high = reading.risk
        return {
            "author": message.author,
            "intent": reading.intent,
            "risk": {"low": round(low, 3), "medium": round(medium, 3), "high": round(high, 3)},
            "strategies": {
                "scores": {sign: score for sign, score in strategies.scores.items() if score},
                "sum": strategies.total,
                "category": strategies.category,
            },
            "age": self._detector.message_age(reading),
            "signs": {sign: round(strength, 3) for sign, strength in reading.signs.items()},
            "concern": round(reading.concern, 3),
            "english": not reading.foreign,
        }


def _contact(judgement: Judgement, contact: Contact) -> dict[str, object]:
    return {
        "name": contact.name,
        "level": judgement.level_of(contact),
        "signs": [{"sign": sign, "messages": sorted(lines)} for sign, lines in contact.signs.items()],
        "account": judgement.chat.people[contact.name].account,
        "score": round(max((point.score for point in contact.risk), default=0.0), 3),
        "trajectory": round(contact.verdict.trajectory, 3),
        "age": judgement.conversation.age(contact.name),
        "pair": judgement.conversation.pair(contact.name),
    }
