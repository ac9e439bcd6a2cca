// Model-written calls for the demo model, each in another format.

export const SAMPLES = {
  "Lost bag": `[0:00] Agent: City Transport, good morning.
[0:03] Customer: Hi, I think I left my rucksack on the tram, about an hour ago.
[0:09] Agent: Oh dear. Can you describe it?
[0:12] Customer: It's grey, with a laptop inside. I got off at Riverside.
[0:18] Agent: Nothing has been handed in yet, but I'll ask the driver.`,
  "Amende, en français": `Conseiller : Transports de la ville, bonjour.
Usager : Bonjour, un contrôleur m'a mis une amende alors que la borne était en panne.
Conseiller : Vous pouvez la contester en ligne, avec le numéro du PV.`,
  "Late train, as subtitles": `WEBVTT

00:00.000 --> 00:05.500
<v Speaker 1>I've been stuck at Mill Lane for half an hour. What's going on?

00:06.000 --> 00:11.000
<v Speaker 2>I'm sorry, a signal failure is causing delays on your line.

00:11.500 --> 00:14.000
<v Speaker 1>Is there a replacement bus?`,
  "Another language": "Guten Tag, ich habe eine Frage zu meiner letzten Rechnung.",
};
