"""The `/likeme` commands."""

from engine.store.servers import Servers
from tests.bot.scene import buttons, fields, said
from tests.discord_stand_in.samples import CHAT


async def test_the_defaults_are_open_channels_everyone_and_no_post_button(scene):
    scene.staff_channel()
    result = await scene.manage("settings")
    card = fields(result.response)
    assert card["Learning from"].splitlines()[0] == scene.general.mention
    assert card["Who may use me"].startswith("Everyone.")
    assert card["Post button"].startswith("Off.")
    assert result.response.ephemeral


async def test_only_managers_get_in_even_if_the_command_is_shown_to_others(scene):
    assert "likeme settings" not in scene.ben.available_commands(scene.general)
    command = scene.backend.find_command("likeme", None)
    scene.guild.set_command_permissions(int(command["id"]), {scene.ben: True})
    result = await scene.ben.slash(scene.general, "likeme post-button", enabled=True)
    assert result.response.content == "`/likeme` needs the Manage Server permission."
    assert not Servers(scene.store).settings(str(scene.guild.id)).post_button


async def test_adding_a_channel_reads_it_and_removing_it_removes_its_texts(scene):
    staff = scene.staff_channel()
    await scene.ana.send(staff, "staff talk")
    scene.wrote(scene.ana, scene.thread(scene.general), "thread talk")
    await scene.joined()

    await scene.manage("channel", channel=staff, learn="yes")
    assert "staff talk" in scene.stored(scene.ana)
    result = await scene.manage("channel", channel=scene.general, learn="no")
    await scene.ana.send(scene.general, "unheard")
    assert scene.stored(scene.ana) == ["staff talk"]
    assert fields(result.response)["Excluded"] == scene.general.mention

    await scene.manage("channel", channel=scene.general, learn="default")
    assert len(scene.stored(scene.ana)) == len(CHAT) + 3
    await scene.manage("open-channels", learn=False)
    assert scene.stored(scene.ana) == ["staff talk"]


async def test_a_role_limits_use_but_never_leaving(scene):
    regulars = scene.guild.create_role("Regulars")
    regular = scene.add_member("reg", roles=[regulars])
    rewrite = (await scene.restyle(await scene.joined())).response
    await scene.manage("role", role=regulars)

    refusal = f"only for members with {regulars.mention}"
    assert refusal in said(await scene.restyle(scene.ana))
    assert refusal in said(await scene.ana.click(rewrite, label="Another"))
    assert refusal in said(await scene.ben.slash(scene.general, "style show"))
    assert "Join" in buttons((await scene.restyle(regular)).response)
    assert (await scene.ana.slash(scene.general, "style export")).response.attachments
    question = await scene.ana.slash(scene.general, "style forget")
    await scene.ana.click(question.response, label="Forget me in this server")
    assert scene.stored(scene.ana) == []

    everyone = scene.guild.default_role
    assert "not on the list" in said(await scene.manage("role", role=everyone, allowed=False))
    await scene.manage("role", role=everyone)
    assert "Join" in buttons((await scene.restyle(scene.ben)).response)


async def test_the_announcement_lets_anyone_join_in_private(scene):
    notice = (await scene.manage("announce")).response
    assert not notice.ephemeral
    assert "What is stored" in fields(notice)
    await scene.restart()
    for actor in (scene.ana, scene.ben):
        scene.wrote(actor, scene.general, *CHAT)
        joined = await actor.click(notice, label="Join")
        assert "found 12 messages" in joined.response.content
        assert joined.response.ephemeral
    assert "already joined" in said(await scene.ana.click(notice, label="Join"))
    assert buttons(notice) == {"Join": True}
