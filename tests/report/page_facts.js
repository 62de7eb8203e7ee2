// Runs in a page that browser.py has opened. Gives what the page shows, and what is wrong with it.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const texts = (selector, within) => all(selector, within).map((e) => e.textContent);
  const faults = [];

  for (const svg of all("svg")) {
    const frame = svg.getBoundingClientRect();
    const boxes = all("text", svg).map((t) => [t.textContent, t.getBoundingClientRect()]);
    boxes.forEach(([text, a], i) => {
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1) {
        faults.push(`${text} is clipped`);
      }
      for (const [other, b] of boxes.slice(0, i)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 1) faults.push(`${text} overlaps ${other}`);
      }
    });
    if (svg.viewBox.baseVal.width * 9 > frame.width * 12) faults.push("a chart's text is under 9 pixels");
  }
  for (const link of all("a")) {
    if (!document.querySelector(link.getAttribute("href"))) faults.push("a link leads nowhere");
  }
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push("the page is too wide");
  if (performance.getEntriesByType("resource").length > 0) faults.push("the page fetches something");

  // WCAG's luminance, and its least contrast for text.
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map((v) => (v / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paper = luminance(getComputedStyle(document.body).backgroundColor);
  for (const e of all(":is(h1, h3, p, td, th, small, nav a, text):not(details *, .light, .dark, .mark *)")) {
    const ink = luminance(getComputedStyle(e)[e.tagName == "text" ? "fill" : "color"]);
    if (Math.max(ink / paper, paper / ink) < 4.5) faults.push(`${e.textContent} is faint`);
  }

  const colourOf = (e) => {
    const style = getComputedStyle(e);
    return parseFloat(style.borderTopWidth) > 0 ? style.borderTopColor : style.backgroundColor;
  };
  const caption = (figure) => figure.querySelector("figcaption").firstChild.textContent.trim();
  const target = (link) => document.querySelector(link.getAttribute("href"));
  const badges = (within) => all("a.badge", within).map((a) => target(a).querySelector("h3").textContent.split(" ")[1]);
  const pen = document.createElement("canvas").getContext("2d");
  const widthIn = (font) => ((pen.font = `100px ${font}`), pen.measureText("512 MiB").width);

  return {
    faults: [...new Set(faults)],
    dark: paper < 0.2,
    title: document.title,
    verdict: texts(".verdict, .command"),
    sections: texts("h2"),
    font: ["Roboto", "DejaVu Sans"].find(
      (font) => widthIn(getComputedStyle(document.body).fontFamily) == widthIn(`"${font}", monospace`)),
    colours: [...new Set(all(".key i:not(.blank), .bar i, .cores .rank").filter((e) => e.offsetWidth >= 6).map(colourOf))],
    findings: all(".finding").map((card) => ({
      id: card.querySelector("h3").textContent.split(" ")[1],
      pictures: all("a", card).map((link) => caption(target(link))),
    })),
    figures: all("figure").map((figure) => ({
      title: caption(figure),
      key: texts(".key span", figure),
      labels: texts("text:not(.mark *)", figure),
      blamed: texts(".name.blamed > text", figure),
      rows: all("tr:has(.bar)", figure).map((row) => ({
        name: row.cells[0].firstChild.textContent.trim(),
        note: texts("small", row).join(),
        marks: badges(row),
        filled: all(".bar i", row).reduce((sum, e) => sum + e.getBoundingClientRect().width, 0) /
          row.querySelector(".bar").getBoundingClientRect().width,
      })),
      // What a pointer finds at each ring: the tip of the strip there.
      ringed: all(".ring", figure).map((ring) => {
        ring.scrollIntoView({block: "center"});
        const box = ring.getBoundingClientRect();
        return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).textContent;
      }),
      lines: all("polyline", figure).map((line) => line.points.length),
      lists: all("svg > a:has(.tip)", figure).map((row) => target(row).textContent),
      cpus: all(".cores b", figure).map((box) => ({
        cpu: +box.lastChild.textContent, sign: box.firstChild.textContent, colour: colourOf(box),
      })),
      caches: all(".cache", figure).length,
      devices: all(".device", figure).map((device) => device.innerText),
    })),
  };
})();
