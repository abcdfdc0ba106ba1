// Only for show: nothing collides with it.
class RallyTrim extends RallyBlock;

defaultproperties
{
    bWorldGeometry=False
    bCollideActors=False
    bBlockActors=False
    bBlockKarma=False
}
