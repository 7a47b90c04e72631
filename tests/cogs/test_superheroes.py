"""A whole fight of Mutants & Masterminds, with players who roll their own checks."""

HEROES = {
    "Bastion": ("toughness 12 dodge 6 parry 8 fort 10 will 6 impervious 10", "haymaker: Unarmed +8, DC 27"),
    "Flare": ("toughness 8 dodge 10 fort 6 will 7", "nova: Burst Area Damage 8"),
    "Quill": ("toughness 6 dodge 12 fort 5 will 8", "darts: Ranged Multiattack Damage 6 hit +12"),
    "Vesper": ("toughness 5 dodge 9 fort 4 will 12", "lull: Perception Affliction 10 will dazed/vulnerable/asleep"),
}


async def assemble(server):
    gm, say = server.gm, server.say
    await say(gm, "campaign gm", "me")
    await say(gm, "campaign system", "m&m")
    await say(gm, "campaign rule", "saves player")
    players = [server.member(name.lower()) for name in HEROES]
    for player, (name, (sheet, power)) in zip(players, HEROES.items(), strict=True):
        await say(player, "character add", f"{name} {sheet} hero 1")
        await say(player, "weapon add", f"{name}: {power}")
    await say(gm, "character add", "Tyrant toughness 11 dodge 8 parry 10 fort 9 will 7")
    await say(gm, "weapon add", "Tyrant: dread: Burst Area Affliction 10 will impaired/stunned/paralyzed")
    await say(gm, "character add", "Drone x8 toughness 3 dodge 2 minion")
    await say(gm, "weapon add", "all Drone: laser: Ranged Damage 5 hit +4")
    return players


async def test_four_heroes_against_a_villain_and_eight_minions(server):
    gm, say, click, text = server.gm, server.say, server.click, server.text
    bastion, flare, quill, vesper = await assemble(server)
    await say(gm, "initiative start", "Tyrant 22, Flare 18, Quill 16, Vesper 14, all Drone 10, Bastion 5")

    # Each hero owes a Dodge check and a Will check, and nobody rolls them for another.
    dread = await say(gm, "attack", "dread vs Bastion, Flare, Quill, Vesper")
    assert "Flare resists Tyrant's attack" in text(await click(flare, dread, "Roll", dice=[10, 8]))
    assert "Quill fails to resist Tyrant's attack: impaired" in text(await click(quill, dread, "Roll", dice=[7, 11]))
    stunned = await click(vesper, dread, "Roll", dice=[2, 2])
    assert "Vesper fails to resist Tyrant's attack: stunned" in text(stunned)

    # Bastion's checks and Vesper's hero point both wait through a restart and other people's turns.
    await server.restart()
    await say(gm, "next")
    nova = await say(flare, "attack", "nova vs Drone 1-5", dice=[2, 19] * 4 + [16, 16])
    assert "catches Drone 1–5: four fall, one is unharmed" in text(nova)
    assert "Bastion resists Tyrant's attack" in text(await click(bastion, dread, "Roll", dice=[3, 14]))
    assert "Vesper resists Tyrant's attack" in text(await click(vesper, stunned, "Hero point: Vesper", dice=[1]))
    assert "Hero points 0" in text(await say(vesper, "status", "Vesper"))

    # Quill is impaired, and has two targets, so a 4 only just hits.
    await say(flare, "next")
    darts = await say(quill, "attack", "darts vs Drone 5, Drone 6", dice=[4, 17, 4, 17])
    assert "Drone 5 and Drone 6: incapacitated" in text(darts)
    turn = await say(quill, "next")
    assert "throws off impaired" in text(await click(quill, turn, "Roll save", dice=[14]))

    assert "Tyrant: vulnerable" in text(await say(vesper, "attack", "lull vs Tyrant", dice=[7]))
    assert "Drone 7's turn" in text(await say(vesper, "next"))
    assert "Impervious 10 stops rank 5" in text(await say(gm, "attack", "laser by Drone 7 vs Bastion", dice=[19]))
    await say(gm, "next")
    laser = await say(gm, "attack", "laser by Drone 8 vs Flare", dice=[20])
    saved = text(await click(flare, laser, "Roll save", dice=[11]))
    assert ("Drone 8's attack: bruised" in saved, "DC 20" in saved) == (True, True)  # a minion's 20 is no critical

    # The villain's Parry is halved, so Defense is 15.
    await say(gm, "next")
    miss = await say(bastion, "attack", "haymaker power attack 3 vs Tyrant", dice=[9])
    assert "Bastion misses Tyrant" in text(miss)
    assert (await click(flare, miss, "Hero point: Bastion")).ephemeral
    assert "Tyrant: staggered" in text(await click(bastion, miss, "Hero point: Bastion", dice=[2, 8]))

    assert "Round 2: Tyrant's turn" in text(await say(bastion, "next"))
    await say(gm, "action", "Tyrant: defend")
    assert "still vulnerable" in text(await say(gm, "next", dice=[12]))
    finale = await say(flare, "attack", "nova vs Tyrant, Drone 7, Drone 8", dice=[13, 2, 2, 2, 2, 2])
    assert "Tyrant, Drone 7 and Drone 8: incapacitated" in text(finale)

    await say(gm, "initiative end")
    status = text(await say(quill, "status"))
    assert (status.count("incapacitated"), status.count("Toughness")) == (9, 13)
