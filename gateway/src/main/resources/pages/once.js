// A second submit cancels the reply to the first, which has used up its code and may carry the new session.
let sentAt = -Infinity;
addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt < 10000) {
    event.preventDefault();
  } else {
    sentAt = event.timeStamp;
  }
});
addEventListener("pageshow", (event) => event.persisted && (sentAt = -Infinity));
