document.addEventListener("click", ({ target }) => {
  if (target.matches(".fold")) {
    target.nextElementSibling.hidden = false;
    target.remove();
  }
});
