// Falls into eight pieces when it is shot or lands hard, and sends its Event.
class BrittleCrate extends KActor;

event KImpact(Actor Other, vector Pos, vector ImpactVel, vector ImpactNorm)
{
    Shatter(None);
}

event TakeDamage(int Damage, Pawn By, vector HitLocation, vector Momentum, class<DamageType> Type)
{
    Shatter(By);
}

function Shatter(Pawn By)
{
    local int I;
    local vector Corner;
    local Splinter Piece;

    Destroy(); // first, to make room; this function still runs to its end
    for (I = 0; I < 8; I++)
    {
        Corner.X = (I & 1) - 0.5;
        Corner.Y = (I >> 1 & 1) - 0.5;
        Corner.Z = (I >> 2) - 0.5;
        Corner = Corner >> Rotation;
        Piece = Spawn(class'Splinter',,, Location + Corner * 50 * DrawScale);
        Piece.Velocity = Velocity + Corner * 200 + VRand() * 60;
    }
    TriggerEvent(Event, None, By);
}

defaultproperties
{
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale=0.5
    Color=(R=214,G=140,B=60)
    KParams.KMass=20kg
    KParams.KStartEnabled=True
    KParams.KImpactThreshold=8m/s
}
