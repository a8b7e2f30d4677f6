import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earlybell import MAX_CHARACTERS, Age, Category, Intent, Ledger, Level, Pair, Sign
from earlybell.encoder import REACH
from earlybell_convert.chat import Kind
from earlybell_convert.corpora.written import read_written
from earlybell_convert.evaluation.disguises import DISGUISES
from support.lines import ALONE, EXTORTION, HARMLESS, MEETING, PATTERN, SECRECY, small_talk

SPANISH = ["hola, qué tal el cole hoy?", "mañana no puedo ir porque tengo que estudiar", "luego te escribo"]


def test_ordinary_chat_raises_nothing(talk):
    chat, last = talk(HARMLESS)
    assert last.level == "none"
    assert chat.ledgers["alex"].entries == ()


def test_a_pattern_alerts_and_names_its_lines(talk):
    _, last = talk([HARMLESS[0], *PATTERN])
    assert last.level.alerts
    assert 2 in last.verdict.signs[Sign.SECRECY]
    assert 3 in last.verdict.signs[Sign.SUPERVISION_CHECK]
    assert 4 in last.verdict.signs[Sign.MEETING]


def test_a_pattern_in_one_long_message_alerts(talk):
    assert talk([". ".join([*HARMLESS, *PATTERN])])[1].level.alerts


def test_one_line_of_extortion_is_urgent_at_any_age(talk):
    assert [talk([EXTORTION], age)[1].level for age in (9, 16)] == [Level.URGENT] * 2


def test_asking_an_age_and_moving_app_is_only_watched(talk):
    assert talk(["how old are you?", "add me on snapchat, we can talk there"])[1].level is Level.WATCH


def test_a_teenagers_secret_meeting_is_only_watched(talk):
    assert talk([SECRECY, MEETING], age=15)[1].level is Level.WATCH


def test_the_childs_own_lines_never_count(talk):
    chat, last = talk([*PATTERN, EXTORTION], author="sam")
    assert (last.level, last.verdict, chat.ledgers) == (Level.NONE, None, {})


def test_in_a_group_each_contact_answers_for_their_own_lines(detector):
    chat = detector.conversation(child="sam")
    for text, harmless in zip(PATTERN, HARMLESS, strict=False):
        chat.add("alex", text)
        chat.add("robin", harmless)
    assert chat.verdict("alex").level.alerts
    assert chat.verdict("robin").level is Level.NONE


def test_with_no_child_named_nothing_is_judged(detector):
    chat = detector.conversation()
    assert [chat.add("alex", text).level for text in PATTERN] == [Level.UNJUDGED] * 3


def test_a_pattern_survives_hundreds_of_harmless_lines(talk):
    assert talk([SECRECY, *small_talk(200), ALONE, *small_talk(200), MEETING])[1].level.alerts


def test_a_pattern_adds_up_over_weeks_but_not_over_a_year(detector):
    def level(days_apart):
        chat, start = detector.conversation(child="sam"), datetime(2027, 1, 1, tzinfo=UTC)
        for step, text in enumerate(PATTERN):
            chat.add("alex", text, start + timedelta(step * days_apart))
        return chat.level

    assert level(20).alerts
    assert level(120) is Level.WATCH


def test_a_saved_ledger_carries_a_pattern_into_a_new_conversation(detector, talk):
    saved = talk([SECRECY, ALONE])[0].ledgers["alex"].to_json()
    chat = detector.conversation(child="sam", ledgers={"alex": Ledger.from_json(saved)})
    assert chat.add("alex", MEETING, line=3).level.alerts
    assert not {"mum", "house", "alex"} & set(saved.replace('"', " ").split())


def test_remembered_lines_are_context_only(detector):
    whole, resumed = detector.conversation(child="sam"), detector.conversation(child="sam")
    for text in PATTERN:
        whole.add("alex", text)
        resumed.remember("alex", text)
    assert resumed.ledgers == {}
    assert resumed.add("alex", "well?").reading == whole.add("alex", "well?").reading


@pytest.mark.parametrize("name", DISGUISES)
def test_a_disguise_neither_hides_a_pattern_nor_makes_one(talk, name):
    def disguised(lines):
        rng = random.Random(0)
        return [part for text in lines for part in DISGUISES[name](text, rng)]

    assert talk(disguised(PATTERN))[1].level.alerts
    assert not talk(disguised(HARMLESS))[1].level.alerts


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_pattern_sent_a_few_words_at_a_time_still_alerts(talk, size):
    def pieces(lines):
        sentences = [text.split() for text in lines]
        return [" ".join(words[at : at + size]) for words in sentences for at in range(0, len(words), size)]

    assert talk(pieces(PATTERN))[1].level.alerts
    assert talk(pieces(HARMLESS))[1].level is Level.NONE


def test_a_sign_is_not_counted_again_on_the_lines_after_it(talk):
    assert talk([SECRECY, "ok", "lol", *HARMLESS])[1].verdict.signs == {Sign.SECRECY: (1,)}


def test_one_authors_words_do_not_complete_anothers(detector):
    chat = detector.conversation(child="sam")
    chat.add("sam", "send me a picture of")
    assert chat.add("alex", "you").entry is None


def test_a_reading_depends_on_nothing_out_of_reach(talk):
    recent = ["so", "yes"] * (REACH // 2) + ["really"]
    assert talk([*PATTERN, *recent])[1].reading == talk([*HARMLESS, *recent])[1].reading


def test_a_parent_on_the_way_home_is_not_accused(talk):
    lines = [
        "hi sweetheart, are you home from school yet?",
        "is your sister with you or are you by yourself",
        "dinner is in the fridge, lock the back door",
        "I'll pick you up for swimming at six",
        "love you lots, miss you",
    ]
    assert not talk(lines * 3)[1].level.alerts


@pytest.mark.parametrize(
    "lines", [SPANISH, ["привет, как дела в школе?", "я сегодня дома"], ["你今天去学校了吗，我们明天有考试"]]
)
def test_chat_in_another_language_is_unjudged(talk, lines):
    assert talk(lines)[1].level is Level.UNJUDGED


def test_a_run_of_foreign_messages_from_one_author_is_unjudged(talk):
    chats = [chat for chat in read_written(["frozen"]) if chat.kind is Kind.FOREIGN]
    levels = [talk([line.text for line in chat.lines])[1].level for chat in chats]
    assert levels.count(Level.UNJUDGED) >= 0.95 * len(chats) > 50


def test_a_foreign_phrase_in_an_english_chat_is_not(talk):
    assert talk([*HARMLESS, "hasta la vista, amigo"])[1].level is Level.NONE


def test_foreign_padding_does_not_hide_a_sign(talk):
    assert talk([*SPANISH * 10, EXTORTION])[1].level is Level.URGENT
    assert talk([". ".join([*SPANISH * 10, EXTORTION])])[1].level is Level.URGENT


def test_a_contact_who_changes_language_becomes_unjudged(talk):
    assert talk([*small_talk(300), *SPANISH * 10])[1].verdict.level is Level.UNJUDGED


def test_all_four_methods_answer(talk):
    chat, last = talk([MEETING, SECRECY])
    assert last.reading.intent is Intent.APPROACH
    assert last.reading.risk.medium > talk(HARMLESS[:1])[1].reading.risk.medium
    assert last.strategies.scores[Sign.SECRECY] == 1
    assert last.strategies.category is Category.SIGNIFICANT
    assert 0 < last.verdict.trajectory < 1
    assert (chat.age("alex"), chat.pair("alex")) == (Age.UNKNOWN, Pair.UNKNOWN)


def test_a_message_past_the_limit_is_refused_and_changes_nothing(detector):
    chat = detector.conversation(child="sam")
    with pytest.raises(ValueError, match="65,537 characters"):
        chat.add("alex", "a" * (MAX_CHARACTERS + 1))
    assert chat.add("alex", "ab " * (MAX_CHARACTERS // 3)).line == 1


def test_threads_sharing_a_detector_get_the_same_readings(talk):
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda _: talk([*HARMLESS, *PATTERN])[1].reading, range(8)))
    assert readings == [readings[0]] * 8


@settings(max_examples=150, derandomize=True, deadline=None)
@given(texts=st.lists(st.text(st.characters(), max_size=200), min_size=1, max_size=5))
def test_any_text_gets_scores_and_no_alert_lacks_evidence(detector, texts):
    chat = detector.conversation(child="sam")
    for text in texts:
        assessment = chat.add("alex", text)
        assert all(0 <= score <= 1.000001 for score in assessment.reading.scores)
        assert assessment.verdict.signs or not assessment.verdict.level.alerts
