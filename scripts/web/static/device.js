// What the player last used: a mouse, a finger or the keyboard.

let device = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
addEventListener("pointerdown", (event) => (device = event.pointerType), true);
addEventListener("keydown", () => (device = "keyboard"), true);

export const usesKeyboard = () => device === "keyboard";
export const usesFinger = () => device === "touch" || device === "pen";
