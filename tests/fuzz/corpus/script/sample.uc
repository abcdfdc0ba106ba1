class Sample extends KActor;
enum EMood { Calm, Wild }; struct Item { var string Text; var array<int> Numbers; var Object Held; };
var array<Item> Items; var Helper Aide; var float Total; var EMood Mood; var Sample Other;
delegate int OnScore(int N) { return N; }
static final operator(20) float Meets(float A, float B) { return (A + B) / 2; }
function Swap(out Item A, optional out string S) { local Item B; B = A; A.Text $= S; S = B.Text; }
function PostBeginPlay() { local int I; local Actor A; local vector V; local array<string> Parts;
 Aide = new class'Helper'; OnScore = Aide.Add; default.Total = 2 Meets 3;
 for (I = 0; I < 3; I++) { Items[I].Numbers[I] = OnScore(I); Items[I].Held = Aide; Swap(Items[I]); }
 Items.Insert(1, 2); Items.Remove(0, 1); Split("a,b", ",", Parts); SetTimer(0.01, true);
 foreach AllActors(class'Actor', A) V += A.Location >> rot(1, 2, 3);
 switch (Mood) { case Calm: Total = VSize(V) ** 2 % 5; break; default: Other.Total = 1; }
 KAddImpulse(vect(1, 2, 3), V); KParams.KFriction = 0.5; }
function Timer() { Items[0].Text = Mid(Caps(Name) @ Class, 2) $ Total; }
auto state Idle { function Trigger(Actor O, Pawn P) { Super.Trigger(O, P); GotoState('Busy'); } }
state Busy extends Idle { ignores Touch; Begin: Sleep(0.01); Total += FRand(); Goto('Begin'); }
class Helper extends Object; var int Sum; function int Add(int N) { Sum += N; return Sum; }
