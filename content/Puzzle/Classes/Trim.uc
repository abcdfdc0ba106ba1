// Decoration, which nothing collides with. Give it a Base, and it moves with that.
class Trim extends Steel;

defaultproperties
{
    bStatic=False
    bWorldGeometry=False
    bCollideActors=False
    bBlockActors=False
    bBlockKarma=False
}
