// What the player has chosen for one game. It lasts through a reload, for as long as the tab.

export class Settings {
  constructor(name) {
    this.name = name;
  }

  get(key, usual) {
    const kept = sessionStorage.getItem(`${this.name}/${key}`);
    return kept === null ? usual : JSON.parse(kept);
  }

  set(key, value) {
    sessionStorage.setItem(`${this.name}/${key}`, JSON.stringify(value));
  }
}
