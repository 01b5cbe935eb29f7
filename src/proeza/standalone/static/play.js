// Starts the players' page, which has no Python: its pages come from the narrator's browser.

const assets = JSON.parse(document.getElementById("assets").textContent);
firstScreen.body.querySelector("progress").removeAttribute("value");

const request = distance.join({
  invitation: INVITATION,
  address: () => address,
  visit,
  checkAnswer,
  showFailure(word) {
    shown.abort();
    document.adoptedStyleSheets = [];
    showFailure(word);
  },
  showWord(word) {
    firstScreen.body.querySelector("#status").dataset.word = word;
    showWords();
  },
});
