// A prop with a mesh of its own, Meshes/Cone.obj. Most of its weight is in its foot.
class TrafficCone extends KActor;

defaultproperties
{
    StaticMesh=StaticMesh'TrafficCone.Cone'
    Color=(R=255,G=110,B=20)

    Begin Object Class=KarmaParamsRBFull Name=Params
        KMass=3kg
        KCOMOffset=(Z=12cm)
        KInertiaTensor=(0.04,0,0,0.04,0,0.03)
        bKNonSphericalInertia=True
        KFriction=0.8
        KStartEnabled=True
    End Object
    KParams=Params
}
