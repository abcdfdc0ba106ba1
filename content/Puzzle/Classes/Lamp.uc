// A light that shows as a white globe.
class Lamp extends Light;

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Sphere'
    DrawType=DT_StaticMesh
    DrawScale=0.28
    bHidden=False
    Color=(R=255,G=246,B=224)
    LightBrightness=85
    LightHue=26
    LightSaturation=228
    LightRadius=46
}
