// What the player last used: a mouse, a finger or the keyboard.

let device = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
addEventListener("pointerdown", (event) => (device = event.pointerType), true);
addEventListener("keydown", () => (device = "keyboard"), true);

let place = "";
const placeOf = (event) => `${event.clientX} ${event.clientY}`;
addEventListener("pointermove", (event) => (place = placeOf(event)), true);

// Whether the mouse has entered something by moving, or has only had it drawn under itself.
export const hasMoved = (event) => placeOf(event) !== place;
export const usesKeyboard = () => device === "keyboard";
export const usesFinger = () => device === "touch" || device === "pen";
