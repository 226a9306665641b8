export const SUBJECTS = {
  acoustics: "Sound in the water: calls, earthquakes and shipping",
  biology: "The animals and microbial mats of the vent field",
  geology: "Chimneys, plumes and the shape of the sea floor",
  engineering: "Power, cables, moorings and the vehicle",
  governance: "How the station decides, publishes and keeps its records",
};
export type Subject = keyof typeof SUBJECTS;

export const SITES = [
  "Candle Field",
  "Organ Pipes",
  "Glass Garden",
  "North Rift",
  "Pillow Ridge",
  "Shimmer Pool",
  "The Kettle",
  "Slate Terrace",
];

export const ANIMALS = [
  "tube worms",
  "squat lobsters",
  "vent shrimp",
  "brittle stars",
  "scale worms",
  "eelpout",
  "sea spiders",
];
