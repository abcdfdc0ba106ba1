// Counts the times that it is triggered, and wins the level at Target.
class ScoreBoard extends Sign;

var() int Target;
var int Score;

function PostBeginPlay()
{
    Text = Score @ "of" @ Target;
}

function Trigger(Actor Other, Pawn EventInstigator)
{
    Score++;
    Text = Score @ "of" @ Target;
    Level.ShowMessage("Score:" @ Score);
    if (Score == Target)
        Level.EndLevel();
}

defaultproperties
{
    Tag=Point
    Target=3
    TextSize=60
    Color=(R=255,G=255,B=255)
}
