// A chart's camera would save it in the theme's colours, and in a font that the file does not hold.
// This draws it again for paper: dark ink on white, in a font that every machine has.
if (!window.savesChartsForPaper) {
  window.savesChartsForPaper = true;
  document.addEventListener(
    "click",
    (click) => {
      const chart = click.target.closest('.modebar-btn[data-title^="Download"]')?.closest(".js-plotly-plot");
      if (!chart || !window.Plotly) return;
      click.stopPropagation();
      const axis = { gridcolor: "#E3E7EB", title: { standoff: 10 } };
      const layout = {
        ...JSON.parse(JSON.stringify(chart.layout)),
        template: { layout: { xaxis: axis, yaxis: { ...axis, ticklabelstandoff: 6 } } },
        font: { family: "Arial, Helvetica, sans-serif", size: 13, color: "#111111" },
        paper_bgcolor: "#FFFFFF",
      };
      const size = { width: Math.max(chart.clientWidth, 720), height: chart.clientHeight };
      window.Plotly.downloadImage({ data: chart.data, layout }, { ...chart._context.toImageButtonOptions, ...size });
    },
    true,
  );
}
