"""What trailers say, and what they leave out: a prior, written for promovid and quoting no film."""

PREMISE = """\
There was a time when our people ruled these lands.
Twenty years ago, something fell from the sky.
My name is Anna, and I hunt monsters for a living.
I have lived in this town my whole life.
Nobody has ever come back from that island.
Legend tells of a sword that can end any war.
We were sent here to find out what happened to the crew.
Ever since I was a child, I have dreamed of flying.
Your father left you this house, and all of his debts.
In this city, everyone has a secret.
I am putting together a team for one last job.
You have been chosen for a very special mission.
We are the only humans left on the planet.
She is getting married on Saturday, and I am in love with her.
Something strange is happening to the children of this village.
What brings a stranger to a place like this?
I am searching for the man who took my daughter.
The machines were built to protect us.
Welcome to the finest school in the country.
We used to be a happy family.
A body was found by the lake this morning.
I just want to be somebody.
You have your career, and I have my music.
The two kingdoms have been at peace for generations.
This experiment could change the future of mankind.
I woke up with no memory of who I am.
He is the best pilot that I have ever seen.
Our world is not what you think it is.
It all began on the night of the storm.
Why did you come home after all these years?"""

STAKES = """\
If we fail, millions of people will die.
We are running out of time.
They will never stop hunting you.
You have no idea what you have started.
I will not let them take my son.
He is going to burn this city to the ground.
There is no way out.
You lied to me, and I trusted you.
I could lose everything that I love.
We have twenty-four hours before it explodes.
Something is in the house with us.
You have to choose between her and your family.
It is too dangerous, and you will get yourself killed.
I am scared of what I am becoming.
An army is on its way here.
You are the only one who can save us.
If you walk out of that door, do not ever come back.
I will make you pay for what you did.
We must fight, or we will be slaves for ever.
You left me when I needed you most.
One of us is a traitor.
Get everyone out of here, now!
What if we are already too late?
I cannot do this without you.
They know where we are.
The whole world is about to end.
You ruined my life.
This is our last hope.
How far will you go to win?
I still love you, and it is tearing me apart."""

CLOSING = """\
Let's finish this.
Bring it on.
Did you miss me?
I was born ready.
That is going to hurt.
This should be fun.
Not today.
You should run.
Big mistake.
We are just getting started.
Game on.
I hate this job.
Nailed it.
Is that all you have got?
Try and stop me.
Oh, that is not good.
I meant to do that.
Don't look down.
Nobody panic.
It is time.
Never again.
Who is next?
So much for the easy way.
I can explain.
Worst holiday ever.
You have got to be kidding me.
Hold on tight.
We are not alone.
That was awesome!
No pressure."""

FILLER = """\
Yeah.
Okay, sure.
Hi, how are you?
I'm fine, thank you.
Good night, everybody.
Excuse me, sir.
Would you like some coffee?
Have a seat, please.
I don't know.
What do you mean?
Oh, really?
Um, well, you know.
That's right.
I'm sorry about that.
It's on the table in the kitchen.
I'll call you later.
Come in.
Hey, John.
Mary?
Wait a minute.
Where did you park the car?
The meeting is at ten on Tuesday.
That will be four dollars fifty.
Can you hand me the blue one?
Turn left, and then go straight on.
I guess so.
No, no, no.
Come on, come on.
Look at this.
It's the same as that one.
Nice to meet you.
Goodbye, take care.
How was your day?
That's very kind of you.
He said that he would do it.
Are you hungry?
Sounds good to me.
What's that?
Aaah!
Ha ha ha.
Copy that, level three is at sixty percent.
I'll be right back.
It doesn't matter.
We should get some milk on the way.
Is it this way or that way?
Hold on a moment.
Forget it.
Hurry up, move!
We need more chairs and some tape."""

EXAMPLES = {
    "premise": PREMISE.splitlines(),
    "stakes": STAKES.splitlines(),
    "closing": CLOSING.splitlines(),
    "filler": FILLER.splitlines(),
}
