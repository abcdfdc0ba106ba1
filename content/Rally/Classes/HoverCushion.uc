// A spring of 4000 N/m. Four of them hold the hovercraft's 5700 N with 18 UU of their length.
class HoverCushion extends KRepulsor;

defaultproperties
{
    CheckDist=60
    Softness=0.0015
    bRepulseWater=True
}
