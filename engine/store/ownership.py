"""SQL for reaching a member's rows from the ids of their server and themselves."""

# Takes (guild, member). `INSERT … SELECT` from it writes nothing for someone who has not joined.
FROM_MEMBER = "FROM members WHERE guild = ? AND member = ?"
OF_MEMBER = f"member_id = (SELECT id {FROM_MEMBER})"
IN_GUILD = "member_id IN (SELECT id FROM members WHERE guild = ?)"
