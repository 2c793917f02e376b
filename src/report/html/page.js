function filter() {
  const verdicts = new Set([...document.querySelectorAll("nav :checked")].map(box => box.value));
  const wanted = document.querySelector("nav [type=search]").value.toLowerCase();
  for (const result of document.querySelectorAll("[data-verdict]")) {
    const heading = result.querySelector(".heading").textContent.toLowerCase();
    result.hidden = !verdicts.has(result.dataset.verdict) || !heading.includes(wanted);
  }
}
document.querySelector("nav").addEventListener("input", filter);
