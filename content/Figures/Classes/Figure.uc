// The built-in Mannequin with its skin. With Physics=PHYS_None it plays its animation.
class Figure extends KRagdoll;

defaultproperties
{
    Mesh=SkeletalMesh'Figures.Mannequin'
    AnimSequence=Idle
}
