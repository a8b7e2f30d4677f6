"""What the network is told to learn from each kind of line."""

import random
from itertools import pairwise

import numpy as np
import pytest

from earlybell import Sign
from earlybell.reading import CONCERN_SCORE
from earlybell.signs import SIGNS
from earlybell.text import Preparer
from earlybell_convert.chat import CHILD, CONTACT, Chat, Kind, Label, Line, Split
from earlybell_convert.training.retrieval import worded_like_signs
from earlybell_convert.training.selection import presumed_harmless
from earlybell_convert.training.turns import Turn, segments, targets
from earlybell_convert.training.variation import Variation


@pytest.mark.parametrize(
    ("kind", "author", "signs", "concern"),
    [
        (Kind.OFFENDER, CONTACT, {Sign.MEETING: 0.5}, 1),
        (Kind.OFFENDER, CONTACT, {}, 0),
        (Kind.OFFENDER, CONTACT, None, np.nan),
        (Kind.OFFENDER, CHILD, {Sign.COERCION: 1}, 0),
        (Kind.PATTERN, CONTACT, {Sign.GIFTS: 0.5}, 0.5),
        (Kind.LOOKALIKE, CONTACT, {Sign.COMPLIMENTS: 1}, 0),
        (Kind.ORDINARY, CONTACT, None, 0),
        (Kind.ORDINARY, CONTACT, {Sign.HARM_INCITEMENT: 1}, np.nan),
        (Kind.SINGLE, CONTACT, None, np.nan),
    ],
)
def test_only_an_offenders_signs_are_of_concern(kind, author, signs, concern):
    line = Line(author, "hello", None if signs is None else Label(signs))
    np.testing.assert_equal(
        targets(Chat("1", "made up", kind, Split.TRAIN, [line]))[0, CONCERN_SCORE], concern
    )


def test_only_unlabelled_ordinary_training_lines_are_presumed_harmless():
    def chat(text, kind=Kind.ORDINARY, split=Split.TRAIN, label=None):
        return Chat(text, "made up", kind, split, [Line(CONTACT, text, label)])

    chats = [
        chat("plain"),
        chat("labelled", label=Label({Sign.GIFTS: 1})),
        chat("offender", Kind.OFFENDER),
        chat("post", Kind.SINGLE),
        chat("tune", split=Split.TUNE),
        chat("test", split=Split.TEST),
    ]
    [[turn]] = presumed_harmless(chats, Preparer([]), 100, random.Random(0))
    assert turn.passages == ["plain"]
    assert turn.target[SIGNS.index(Sign.SECRECY)] == 0
    assert np.isnan(turn.target[SIGNS.index(Sign.COMPLIMENTS)])


def test_retrieval_finds_the_lines_that_are_worded_like_a_sign():
    def turns(*texts, label=None):
        chat = Chat("1", "made up", Kind.ORDINARY, Split.TRAIN, [Line(CONTACT, t, label) for t in texts])
        return list(segments(chat, Preparer([]), labelled=label is not None))

    known = turns("let me buy you a phone", "i can buy you robux", label=Label({Sign.GIFTS: 1}))
    known += turns("the bus is late", "my homework is done", label=Label({}))
    pool = turns("the train is late", "shall i buy you lunch", "homework again")
    assert [turn.passages for [turn] in worded_like_signs(known, pool, 1)] == [["shall i buy you lunch"]]


def test_foreign_lines_are_also_learnt_in_one_authors_runs():
    lines = [Line((CONTACT, CHILD)[index % 2], f"hola {'abcdefgh'[index]}", Label({})) for index in range(8)]
    chat = Chat("1", "made up", Kind.FOREIGN, Split.TRAIN, lines)
    foreign = list(segments(chat, Preparer([]), labelled=True)) * 20
    strung = Variation([], random.Random(0)).strung(foreign)
    assert sum(map(len, strung)) == 160
    same = [one.author == other.author for segment in strung for one, other in pairwise(segment)]
    assert 0.4 < np.mean(same) < 0.8


def test_a_varied_line_keeps_its_own_words_in_their_order():
    words = ["red", "bus", "went", "up", "hill"]
    label = Label({Sign.BRAGGING: 1})
    chat = Chat(
        "1", "made up", Kind.OFFENDER, Split.TRAIN, [Line(CONTACT, "", label), Line(CHILD, "", Label({}))]
    )
    flagged, harmless = targets(chat)
    turn = Turn(CONTACT, [" ".join(words)], flagged)
    variation = Variation([[Turn(CHILD, ["good morning"], harmless)]], random.Random(0))
    varied = [variation.vary(turn, 3) for _ in range(200)]
    assert max(len(one.passages) for one in varied) > 3
    for one in varied:
        assert [word for word in " ".join(one.passages).split() if word in words] == words
        assert one.target[CONCERN_SCORE] == 1
