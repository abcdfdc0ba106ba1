// Turns to follow the player, and lobs a ball whenever it has a clear line.
class Turret extends Actor;

var() float TurnRate, Reload, BallSpeed;
var int Shots;

function Tick(float DeltaTime)
{
    local Pawn Player;
    local rotator Turn;

    Player = Level.GetPlayer();
    if (Player == None)
        return;
    Turn = Normalize(rotator(Player.Location - Location) - Rotation);
    SetRotation(Rotation + Turn * FMin(1, TurnRate * DeltaTime));
}

function Fire()
{
    local TurretBall Ball;

    Ball = Spawn(class'TurretBall', Self,, Location + vector(Rotation) * 70);
    Ball.Velocity = vector(Rotation) * BallSpeed + vect(0, 0, 200);
    Shots++;
}

auto state Guarding
{
Begin:
    Sleep(Reload);
    if (Level.GetPlayer() != None && FastTrace(Level.GetPlayer().Location))
        Fire();
    Goto('Begin');
}

defaultproperties
{
    TurnRate=4
    Reload=2
    BallSpeed=1200
    DrawType=DT_StaticMesh
    StaticMesh=StaticMesh'Shapes.Box'
    DrawScale3D=(X=1,Y=0.25,Z=0.25)
    Color=(R=200,G=50,B=40)
}
