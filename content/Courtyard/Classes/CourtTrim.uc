// Decoration, which nothing collides with. Give it a Base, and it moves with that.
class CourtTrim extends CourtBlock;

defaultproperties
{
    Color=(R=62,G=70,B=84)
    bStatic=False
    bWorldGeometry=False
    bCollideActors=False
    bBlockActors=False
    bBlockKarma=False
}
