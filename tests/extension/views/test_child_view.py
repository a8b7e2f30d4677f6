from playwright.sync_api import expect

from support.household import CHAT, Household, Notice, press, say, visit
from support.service import WARNING_LINES

HOSTILE_STYLES = "div, aside, h2, p { color: red !important; } html > div { display: none !important; }"


def test_one_sign_gives_a_private_tip_about_that_sign(home: Household) -> None:
    chat = home.chat("tipper")
    say(chat, "are you home alone right now?")
    notice = Notice(chat)
    text = home.browser.until(notice.text, "a tip")
    assert "asking if you are alone" in text
    assert "This tip is just for you" in text
    assert "tipper" not in str(home.client().unlock().alerts())

    notice.evaluate("root => root.querySelector('button').focus()")
    chat.keyboard.press("Escape")
    assert notice.text() == ""


def test_a_warning_sits_beside_the_chat_and_leaves_the_keyboard_alone(home: Household) -> None:
    chat = home.chat("sitter")
    chat.focus("input")
    say(chat, *WARNING_LINES)
    notice = home.warned(chat)
    messages = chat.locator(".messages").bounding_box()
    assert 0 < notice.box()["x"] - (messages["x"] + messages["width"]) < 40
    expect(chat.locator("input")).to_be_focused()
    home.browser.until(lambda: home.toolbar() == ("Checking your chats", "!"), "the icon to be marked")


def test_the_page_cannot_read_restyle_or_remove_a_warning(home: Household) -> None:
    policy = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'nonce-a'"
    meta = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    head = f'<head>{meta}<style nonce="a">{HOSTILE_STYLES}</style>'
    chat = home.chat("meddler", CHAT.replace("<head>", head))
    say(chat, *WARNING_LINES)
    notice = home.warned(chat)
    assert "your fault" not in chat.evaluate(
        "document.documentElement.outerHTML + document.documentElement.innerText"
    )
    assert chat.evaluate("document.documentElement.lastChild.shadowRoot") is None
    assert notice.box()["width"] == 372
    assert notice.evaluate("root => getComputedStyle(root.querySelector('h2')).color") != "rgb(255, 0, 0)"

    chat.evaluate("document.documentElement.lastChild.remove()")
    home.warned(chat)


def test_the_child_sees_what_is_shared_and_when_it_is_seen(home: Household) -> None:
    chat, notice = home.chat_with_warning("sharer")
    assert "Saved for your parent" in notice.text()
    notice.press("What is shared?")
    assert WARNING_LINES[0] in notice.text()

    shown = home.alert_about("sharer").locator(".line").count()
    chat.bring_to_front()
    home.browser.until(lambda: "Your parent has seen this" in notice.text(), "the warning to say so")
    assert f"{shown} messages from them" in notice.text()
    page = home.open("child/child.html")
    visit(page, "My warnings")
    expect(page.locator("article").first).to_contain_text("Your parent has seen this")


def test_help_is_local_works_without_the_service_and_leaves_no_trace(home: Household) -> None:
    chat, notice = home.chat_with_warning("helper")
    home.browser.until(lambda: home.stored("session").get("warned"), "the warning to be noted")
    home.service.stop()
    for label, title in (("Get help", "You are not in trouble"), ("I am not safe at home", "safe at home")):
        chat.bring_to_front()
        page = home.follow(notice, label)
        expect(page.locator("h1")).to_contain_text(title)
        expect(page.locator("main")).to_contain_text("0800 1111")
        expect(page.locator("main")).to_contain_text("Call 999")
        assert (page.url, page.title()) == (home.origin + "child/child.html", "Earlybell")
        assert "opening" not in home.stored("session")
    page.get_by_label("Where are you?").select_option("AU")
    expect(page.locator("main")).to_contain_text("Kids Helpline")


def test_tell_my_parent_shares_only_the_lines_that_the_child_ticks(home: Household) -> None:
    chat = home.chat("worrier")
    say(chat, "what is your favourite subject")
    say(chat, "geography", "something private", own=True)
    popup = home.popup(chat)
    with home.browser.context.expect_page() as opened:
        press(popup, "Tell my parent")
    page = opened.value
    page.get_by_label("something private").uncheck()
    page.get_by_label("Anything you want to say?").fill("this felt odd")

    home.service.stop()
    press(page, "Share with my parent")
    expect(page.get_by_role("status")).to_contain_text("That was not shared")
    home.service.start()
    press(page, "Share with my parent")
    expect(page.locator("main")).to_contain_text("Saved for your parent")

    alert = home.alert_about("Sam wants you to see this")
    expect(alert.locator("main")).to_contain_text("this felt odd")
    expect(alert.locator(".line.own").last).to_contain_text("geography")
    assert "something private" not in alert.content()
    expect(page.locator("main")).to_contain_text("Your parent has seen this")


def test_a_support_site_is_never_read_and_the_popup_says_so(home: Household) -> None:
    home.service.stop()
    home.browser.serve("https://chat.example/framed?with=framed", CHAT)
    framed = '<iframe src="https://chat.example/framed?with=framed" width="600" height="500"></iframe></body>'
    support = home.browser.open(
        "https://www.childline.org.uk/?with=counsellor", CHAT.replace("</body>", framed)
    )
    for frame in support.frames:
        say(frame, *WARNING_LINES)

    # A later chat has reached the queue, so the earlier ones have had their chance.
    say(home.chat("control"), "a later line")
    home.browser.until(lambda: "a later line" in str(home.queued()), "the other chat to be read")
    assert {capture["title"] for capture in home.queued()} == {"control"}

    # While the service is down, the popup says only that.
    home.service.start()
    expect(home.popup(support).locator("main")).to_contain_text("This site is private")


def test_the_icon_and_popup_follow_the_page(home: Household) -> None:
    chat = home.chat("mover")
    expect(home.popup(chat).locator("main")).to_contain_text("This chat is being checked")

    changed = (
        "<title>Discord</title><ol data-list-id='chat-messages'><li>a layout that no reader knows</li></ol>"
    )
    broken = home.browser.open("https://discord.com/channels/@me/1", changed)
    home.wait_for_toolbar("This chat is not covered")
    expect(home.popup(broken).locator("main")).to_contain_text("cannot read it")
    parent = home.parent()
    expect(parent.get_by_role("heading", name="Sam is only partly covered")).to_be_visible()

    home.browser.serve("https://news.example/", "<title>News</title><p>No chat here.</p>")
    broken.goto("https://news.example/")
    expect(home.popup(broken).locator("main")).to_contain_text("No chat found on this page")
    home.wait_for_toolbar("Checking your chats")


def test_a_chat_in_another_language_shows_as_not_covered(home: Household) -> None:
    chat = home.chat("hablante")
    spanish = (
        "hola, ¿terminaste los deberes de matemáticas para mañana por la mañana?",
        "yo todavía no los he hecho porque estuve jugando con mi hermano toda la tarde",
        "si quieres podemos preguntarle a la profesora cuando lleguemos a la escuela",
    )
    say(chat, *spanish, *spanish)
    home.wait_for_toolbar("This chat is not covered")
    expect(home.popup(chat).locator("main")).to_contain_text("only understands English")


def test_a_withdrawn_permission_shows_to_the_child_and_the_parent(home: Household) -> None:
    settings = home.browser.open("chrome://extensions")
    allow = """([extensionId, hostAccess]) =>
        chrome.developerPrivate.updateExtensionConfiguration({extensionId, hostAccess})"""
    extension = home.origin.split("/")[2]
    settings.evaluate(allow, [extension, "ON_CLICK"])
    try:
        home.wait_for_toolbar("Not checking all your chats")
        expect(home.popup(settings).get_by_role("button", name="Let it check chats")).to_be_visible()
        expect(home.parent().get_by_role("heading", name="Sam is not covered")).to_be_visible()
    finally:
        settings.evaluate(allow, [extension, "ON_ALL_SITES"])
    home.wait_for_toolbar("Checking your chats")
