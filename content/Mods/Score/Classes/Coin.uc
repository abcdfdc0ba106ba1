// Sends its Event when a pawn walks into it, and is gone.
class Coin extends Actor;

function Touch(Actor Other)
{
    if (Pawn(Other) == None)
        return;
    TriggerEvent(Event, Self, Pawn(Other));
    Destroy();
}

defaultproperties
{
    Event=Point
    bCollideActors=True
    DrawType=DT_StaticMesh
    StaticMesh=StaticMesh'Shapes.Sphere'
    DrawScale3D=(X=0.08,Y=0.4,Z=0.4)
    Color=(R=250,G=200,B=48)
    Physics=PHYS_Rotating
    RotationRate=(Yaw=30000)
}
