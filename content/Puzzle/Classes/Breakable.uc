// Red gives way.
class Breakable extends Machine;

defaultproperties
{
    Color=(R=196,G=70,B=62)
    ImpactSounds(0)=Sound'Impacts.Wood'
    ImpactVolume=0.7
    ImpactInterval=0.15
}
