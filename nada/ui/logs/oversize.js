// Streamlit drops a file that is too large and sends the rest, which would be solved as if they were the whole log.
function refuseOversize(megabytes) {
  for (const type of ["change", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.target.closest?.('[class*="st-key-upload-"]')) return;
      const files = [...((event.dataTransfer ?? event.target).files ?? [])];
      const large = files.filter((file) => file.size > megabytes * 1e6);
      const named = large.map((file) => `${file.name} (${Math.round(file.size / 1e6)} MB)`).join(", ");
      document.querySelector(".nada-oversize").textContent = large.length
        ? `Nothing was uploaded: a file may be up to ${megabytes} MB, and ${named} ${large.length > 1 ? "are" : "is"} larger. Pack it as gz, or use nada select.`
        : "";
      if (!large.length) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (type === "change") event.target.value = "";
    }, true);
  }
  return true;
}
