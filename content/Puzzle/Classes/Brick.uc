// A block of a wall, which sleeps until something hits it.
class Brick extends Breakable;

defaultproperties
{
    DrawScale3D=(X=0.5,Y=1,Z=0.5)
    ImpactSounds(0)=Sound'Impacts.Stone'
    KParams.KMass=50
    KParams.KFriction=0.6
    KParams.KBuoyancy=0.4
    KParams.KStartEnabled=False
}
