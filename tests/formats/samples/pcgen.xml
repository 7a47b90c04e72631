<?xml version="1.0" encoding="UTF-8"?>
<character>
<basics>
<name>Tamsin Véy</name><playername>Private Person</playername><bio>Private note. Fort +30.</bio>
<hitdice>(3d8)+(2d8)+5</hitdice><size><long>Medium</long></size><type>Humanoid</type>
</basics>
<abilities>
<ability><name><short>STR</short></name><score>12</score></ability>
<ability><name><short>DEX</short></name><score>18</score></ability>
<ability><name><short>CON</short></name><score>13</score></ability>
</abilities>
<hit_points><damage_reduction>2/Silver</damage_reduction></hit_points>
<armor_class><total>18</total><flat>14</flat><touch>14</touch><armor_bonus>3</armor_bonus><natural>1</natural></armor_class>
<initiative><total>+4</total></initiative>
<skills><skill><name>Stealth</name><ranks>5.0</ranks><skill_mod>12</skill_mod></skill></skills>
<saving_throws>
<saving_throw><name><short>fort</short></name><total>+5</total></saving_throw>
<saving_throw><name><short>ref</short></name><total>+7</total></saving_throw>
<saving_throw><name><short>will</short></name><total>-1</total></saving_throw>
</saving_throws>
<attack><melee><bab>+3</bab></melee></attack>
<weapons>
<weapon>
<common><name><short>Greatclub (Darkwood)</short></name><critical><range>20</range><multiplier>2</multiplier></critical></common>
<melee><w1_h1_p><to_hit>N/A</to_hit><damage>N/A</damage></w1_h1_p><w1_h2><to_hit>+4</to_hit><damage>1d10+1</damage></w1_h2></melee>
</weapon>
<weapon>
<common><name><short>*Rapier +1</short></name><critical><range>18-20</range><multiplier>2</multiplier></critical>
<to_hit><total_hit>+6</total_hit></to_hit></common>
<melee><w1_h1_p><to_hit>+8</to_hit><damage>1d6+2</damage></w1_h1_p></melee>
</weapon>
<weapon>
<common><name><short>Longbow, Composite</short></name><critical><range>20</range><multiplier>3</multiplier></critical></common>
<ranges><range><to_hit>+7</to_hit><damage>1d8+1</damage></range><range><to_hit>+5</to_hit><damage>1d8+1</damage></range></ranges>
</weapon>
</weapons>
<ability_objects><ability_object><name>Evasion</name></ability_object></ability_objects>
<companions><familiar><name>Burr</name></familiar></companions>
</character>
