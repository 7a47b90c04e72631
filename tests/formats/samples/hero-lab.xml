<?xml version="1.0" encoding="UTF-8"?>
<document signature="Hero Lab">
<public>
<character name="Tamsin Véy" playername="Private Person">
<size name="Medium"/>
<classes level="5"><class name="Rogue" level="3" casterlevel="0"/><class name="Druid" level="2" casterlevel="2"/></classes>
<types><type name="Humanoid"/></types>
<subtypes><subtype name="Elf"/></subtypes>
<health hitdice="5 HD; 3d8+2d8+5"/>
<personal><description>Private note. Fort +30.</description></personal>
<attributes>
<attribute name="Strength"><attrvalue text="12" modified="12"/></attribute>
<attribute name="Dexterity"><attrvalue text="16/18" modified="18"/></attribute>
<attribute name="Constitution"><attrvalue text="13" modified="13"/></attribute>
</attributes>
<saves><save abbr="Fort" save="+5"/><save abbr="Ref" save="+7"/><save abbr="Will" save="&#150;1"/></saves>
<defensive><special name="Evasion (Ex)" shortname="Evasion"/></defensive>
<damagereduction><special name="Damage Reduction (2/silver)" shortname="2/silver"/></damagereduction>
<immunities><special name="Elven Immunities - Sleep" shortname="sleep"/></immunities>
<resistances><special name="Energy Resistance, Cold (5)" shortname="cold 5"/></resistances>
<armorclass ac="18" touch="14" flatfooted="14" fromarmor="+3" fromshield="" fromnatural="+1"/>
<initiative total="+4"/>
<skills><skill name="Stealth" ranks="5" value="12"/><skill name="Linguistics" ranks="0" value="0" usable="no"/></skills>
<attack baseattack="+3"><special name="Sneak Attack +2d6"/></attack>
<melee>
<weapon name="+1 rapier" typetext="P" attack="+8" damage="1d6+2" crit="18-20/×2" equipped="mainhand" quantity="1"/>
<weapon name="Moonthorn" typetext="P/S" attack="+7" damage="1d4+1" crit="×3" quantity="1"><rangedattack attack="+6"/></weapon>
</melee>
<ranged>
<weapon name="Longbow, Composite (Str +1)" typetext="P" attack="+7" damage="1d8+1" crit="×3" quantity="1"/>
</ranged>
<minions>
<character name="Burr">
<saves><save abbr="Fort" save="+4"/><save abbr="Ref" save="+5"/><save abbr="Will" save="+1"/></saves>
<armorclass ac="14" touch="12" flatfooted="12" fromnatural="+2"/>
<initiative total="+2"/>
<melee>
<weapon name="Bite (Badger)" attack="+3" damage="1d4" crit="20/x2"/>
<weapon name="Claw x2 (Badger)" attack="+3 x2" damage="1d3" crit="20/x2"/>
<weapon name="Unarmed Strike" attack="+3" damage="1d2" crit="20/x2" quantity="1"/>
</melee>
</character>
</minions>
</character>
</public>
</document>
