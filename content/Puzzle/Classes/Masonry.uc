// Sand and grey are fixed. DrawScale3D is the size in hundreds of UU.
class Masonry extends StaticMeshActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    Color=(R=224,G=212,B=190)
}
