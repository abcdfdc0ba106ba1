// Ground, walls and ramps. DrawScale3D is its size in hundreds of UU.
class RallyBlock extends StaticMeshActor;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    Color=(R=222,G=208,B=184)
}
