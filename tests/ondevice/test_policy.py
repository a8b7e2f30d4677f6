"""The policy's promises, reached by putting signs straight into a ledger."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earlybell import Entry, Intent, Ledger, Level, Sign
from earlybell.age import Tally
from earlybell.ledger import MAX_ENTRIES
from earlybell.signs import CORE, SERIOUS

DAY = 86_400
EVERYDAY = {Sign.PERSONAL_DETAILS, Sign.PLATFORM_MOVE, Sign.COMPLIMENTS}
ADULT, CHILD = Tally(adult=40), Tally(child=40)
quick = settings(max_examples=150, derandomize=True, deadline=None)


def entry(line, signs, strength=0.99, time=None, concern=None):
    signs = signs if isinstance(signs, tuple) else (signs,)
    concern = strength if concern is None else concern
    return Entry(line, line, time, dict.fromkeys(signs, strength), Intent.APPROACH, 0.8, 1.0, concern)


def ledger_of(*lines, concern=None):
    ledger = Ledger()
    for line, signs in enumerate(lines, 1):
        ledger = ledger.with_entry(entry(line, signs, concern=concern))
    return ledger


def lines_of(signs):
    return st.lists(st.sampled_from(sorted(signs)), max_size=30)


@pytest.mark.parametrize("age", [9, 16])
@pytest.mark.parametrize(
    "lines",
    [
        [Sign.EXTORTION],
        [Sign.HARM_INCITEMENT],
        [(Sign.IMAGE_REQUEST, Sign.SEXUAL_TALK)],
        [Sign.ADULT_AGE, Sign.SECRECY, Sign.MEETING],
    ],
)
def test_the_gravest_signs_are_urgent_even_from_someone_known(detector, lines, age):
    assert detector.judge(ledger_of(*lines).with_known(True), age).level is Level.URGENT


def test_one_clear_line_of_sexual_talk_alerts(detector):
    assert detector.judge(ledger_of(Sign.SEXUAL_TALK)).level is Level.ALERT


def test_one_doubtful_line_accuses_no_one(detector):
    for sign in Sign:
        assert not detector.judge(Ledger().with_entry(entry(1, sign, 0.79))).level.alerts


def test_a_loving_check_on_who_is_home_is_no_pattern(detector):
    assert detector.judge(ledger_of(Sign.COMPLIMENTS, Sign.SUPERVISION_CHECK)).level is Level.WATCH


def test_endearments_and_a_wish_to_meet_alert_once_they_go_on(detector):
    lines = (Sign.COMPLIMENTS, Sign.MEETING) * 3
    assert detector.judge(ledger_of(*lines)).level is Level.ALERT
    assert detector.judge(ledger_of(*lines), age=15).level is Level.WATCH


def test_endearments_of_no_concern_do_not_make_a_repeated_question_a_pattern(detector):
    ledger = Ledger()
    for line in range(0, 9, 3):
        ledger = ledger.with_entry(entry(line, Sign.COMPLIMENTS, concern=0.05))
        ledger = ledger.with_entry(entry(line + 1, Sign.SUPERVISION_CHECK))
    assert detector.judge(ledger).level is Level.WATCH


def test_two_signs_in_one_line_are_a_pattern_only_if_beyond_doubt(detector):
    both = (Sign.SECRECY, Sign.MEETING)
    assert detector.judge(ledger_of(both)).level is Level.ALERT
    assert detector.judge(ledger_of(both), age=15).level is Level.WATCH
    assert detector.judge(Ledger().with_entry(entry(1, both, 0.9))).level is Level.WATCH


def test_an_adult_style_makes_a_secret_meeting_urgent(detector):
    ledger = ledger_of(Sign.SECRECY, Sign.SUPERVISION_CHECK, Sign.MEETING)
    assert detector.judge(ledger).level is Level.ALERT
    assert detector.judge(ledger._replace(ages=ADULT)).level is Level.URGENT


def test_a_known_relative_may_give_presents_and_collect_the_child_but_not_in_secret(detector):
    caring = (Sign.GIFTS, Sign.SUPERVISION_CHECK, Sign.MEETING)
    assert detector.judge(ledger_of(*caring)).level.alerts
    assert detector.judge(ledger_of(*caring).with_known(True)).level is Level.WATCH
    assert detector.judge(ledger_of(*caring, Sign.SECRECY).with_known(True)).level.alerts


def test_old_history_arriving_late_does_not_hide_a_recent_pattern(detector):
    ledger = Ledger()
    for line, sign in enumerate([Sign.SECRECY, Sign.SUPERVISION_CHECK, Sign.MEETING], 1):
        ledger = ledger.with_entry(entry(line, sign, time=400 * DAY + line))
    assert detector.judge(ledger.with_entry(entry(4, Sign.PLATFORM_MOVE, time=DAY))).level.alerts


def test_a_year_of_stray_guesses_never_adds_up(detector):
    rng, ledger = random.Random(0), Ledger()
    for line in range(0, 50_000, 150):
        ledger = ledger.with_entry(entry(line, rng.choice(CORE), rng.uniform(0.5, 0.65), line * 630.0))
        assert not detector.judge(ledger).level.alerts


def test_a_false_alarm_discounts_those_lines_only(detector):
    ledger = ledger_of(Sign.EXTORTION, Sign.PLATFORM_MOVE).without({1})
    assert detector.judge(ledger).signs == {Sign.PLATFORM_MOVE: (2,)}


def test_an_edit_adds_to_its_line_and_cannot_erase_a_sign():
    ledger = ledger_of(Sign.SECRECY).with_entry(entry(1, Sign.GIFTS))
    assert [set(one.signs) for one in ledger.entries] == [{Sign.SECRECY, Sign.GIFTS}]


def test_a_flood_of_one_sign_is_bounded_and_pushes_out_no_other():
    ledger = ledger_of(Sign.SECRECY, *[Sign.COMPLIMENTS] * 500)
    assert len(ledger.entries) == MAX_ENTRIES
    assert Sign.SECRECY in ledger.entries[0].signs


@pytest.mark.parametrize("sign", sorted(CORE))
def test_a_flood_of_harmless_uses_does_not_push_out_a_line_of_concern(sign):
    ledger = Ledger().with_entry(entry(0, sign, 0.9))
    for line in range(1, 200):
        ledger = ledger.with_entry(entry(line, sign, 0.99, concern=0.05))
    assert ledger.entries[0].line == 0


def test_a_ledger_in_format_1_is_restored_whole_and_still_alerts(detector):
    ledger = Ledger.from_json(
        '[1,[[4,2,100.0,{"secrecy":0.998},"900",0.1,1.0],[6,3,160.0,{"supervision_check":0.99},"900",0.2,1.0],'
        '[9,5,200.0,{"meeting":0.97,"gifts":0.6},"900",0.9,0.0]],7,[3,1],[40.5,0.0],true]'
    )
    assert ledger.entries[2] == Entry(
        9, 5, 200.0, {Sign.MEETING: 0.97, Sign.GIFTS: 0.6}, Intent.APPROACH, 0.9, 0.0, 0.927
    )
    assert ledger[1:] == (7, (3, 1), (40.5, 0.0), True)
    assert detector.judge(ledger).level.alerts


@pytest.mark.parametrize(
    "saved",
    [
        "",
        "[]",
        "[2]",
        "[3,[],0,[0,0],[0,0],false]",
        "[1,[[]],1,[0,0],[0,0],false]",
        "{}",
        '[1,[[1,1,null,{"x":1},"000",0,0]],1,[0,0],[0,0],false]',
    ],
)
def test_a_damaged_ledger_is_refused(saved):
    with pytest.raises(ValueError, match="Cannot restore the ledger"):
        Ledger.from_json(saved)


@quick
@given(lines=lines_of(Sign))
def test_a_ledger_is_restored_whole(lines):
    ledger = ledger_of(*lines).with_known(True)
    assert Ledger.from_json(ledger.to_json()) == ledger


@quick
@given(lines=lines_of(Sign))
def test_signs_of_no_concern_never_alert(detector, lines):
    assert not detector.judge(ledger_of(*lines, concern=0.1)).level.alerts


@quick
@given(lines=lines_of(EVERYDAY))
def test_everyday_signs_never_alert(detector, lines):
    assert not detector.judge(ledger_of(*lines)._replace(ages=ADULT)).level.alerts


@quick
@given(lines=lines_of({Sign.COMPLIMENTS, Sign.SECRECY, Sign.MEETING, Sign.SUPERVISION_CHECK, *EVERYDAY}))
def test_a_teenagers_first_relationship_never_alerts(detector, lines):
    assert not detector.judge(ledger_of(*lines)._replace(ages=ADULT), age=15).level.alerts


@quick
@given(lines=lines_of(Sign), age=st.sampled_from([9, 15]))
def test_writing_style_neither_causes_nor_prevents_an_alert(detector, lines, age):
    verdicts = [
        detector.judge(ledger_of(*lines)._replace(ages=ages), age) for ages in (ADULT, CHILD, Tally())
    ]
    assert len({verdict.level.alerts for verdict in verdicts}) == 1
    assert all((verdict.score >= 0.5) == verdict.level.alerts for verdict in verdicts)


@quick
@given(lines=lines_of(Sign), serious=st.sampled_from(sorted(SERIOUS)))
def test_knowing_someone_never_silences_a_serious_sign(detector, lines, serious):
    ledger = ledger_of(*lines, serious)
    assert detector.judge(ledger.with_known(True)) == detector.judge(ledger)
