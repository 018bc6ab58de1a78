// A Leaflet map on which points that would overlap are drawn as one numbered marker.

import { count, h, number } from "./dom.js";

const REACH = 44; // pixels
const MAX_ZOOM = 18;
const MAX_IN_POPUP = 30;

const position = (place) => L.latLng(place.lat, place.lon);

export function createMap(canvas, { places, area, overview, describe, onBare }) {
  // Leaflet's zoom animation throws if the map is removed meanwhile.
  const map = L.map(canvas, { maxZoom: MAX_ZOOM, minZoom: 1, zoomAnimation: false });
  map.attributionControl.setPrefix("Leaflet");
  L.control.scale({ imperial: false }).addTo(map);
  if (overview.map_tiles) {
    // Leaflet takes the attribution as HTML. OpenStreetMap's servers ask for a Referer.
    const attribution = h("span", {}, overview.map_attribution).innerHTML;
    L.tileLayer(overview.map_tiles, { attribution, referrerPolicy: "origin" })
      .once("tileerror", onBare).addTo(map);
  } else onBare();

  if (area) {
    const radius = area.radius_km * 1000;
    map.fitBounds(position(area).toBounds(2 * radius));
    L.circle(position(area), { radius, className: "area", interactive: false }).addTo(map);
  } else if (places.length) {
    map.fitBounds(L.latLngBounds(places.map(position)), { padding: [50, 50], maxZoom: 15 });
  } else map.fitWorld();

  const popup = (members) => map.openPopup(
    h("div", {}, members.slice(0, MAX_IN_POPUP).map((place) => describe(place)),
      members.length > MAX_IN_POPUP && `and ${number(members.length - MAX_IN_POPUP)} more in the list`),
    position(members[0]), { maxHeight: 240, maxWidth: 260 });

  function open(members) {
    const bounds = L.latLngBounds(members.map(position));
    const isOneSpot = bounds.getNorthEast().equals(bounds.getSouthWest());
    if (isOneSpot || map.getZoom() === MAX_ZOOM) return popup(members);
    map.setView(bounds.getCenter(), Math.max(map.getZoom() + 1, map.getBoundsZoom(bounds.pad(0.2))));
    canvas.focus({ preventScroll: true });
  }

  const markers = L.layerGroup().addTo(map);
  let clustered = {};
  function draw() {
    if (clustered.zoom !== map.getZoom()) clustered = { zoom: map.getZoom(), all: cluster(places, map) };
    const inView = map.getBounds().pad(0.3);
    markers.clearLayers();
    for (const members of clustered.all) {
      if (inView.contains(position(members[0]))) marker(members, () => open(members)).addTo(markers);
    }
  }
  map.on("moveend", draw);
  draw();

  return {
    remove: () => map.remove(),
    show(place) {
      const zoom = { city: 11, postcode: 14 }[place.precision] ?? 17;
      map.setView(position(place), zoom, { animate: false });
      popup([place]);
    },
    /** The circle through the corners, so that all that is in view lies inside. */
    visibleCircle() {
      const centre = map.getCenter();
      const edge = map.getBounds().getNorthEast();
      return {
        near: `${centre.lat.toFixed(5)},${centre.wrap().lng.toFixed(5)}`,
        radius_km: Math.min(20000, Number((centre.distanceTo(edge) / 1000).toPrecision(2))),
      };
    },
  };
}

/** A point joins the first cluster within reach, so no two markers overlap. */
function cluster(places, map) {
  const cells = new Map();
  const clusters = [];
  for (const place of places) {
    const point = map.project(position(place));
    const { x, y } = point.divideBy(REACH).floor();
    const around = [-1, 0, 1].flatMap((i) => [-1, 0, 1].flatMap((j) => cells.get(`${x + i} ${y + j}`) ?? []));
    const near = around.find((other) => other.point.distanceTo(point) < REACH);
    if (near) near.members.push(place);
    else {
      const made = { point, members: [place] };
      clusters.push(made.members);
      cells.set(`${x} ${y}`, [...(cells.get(`${x} ${y}`) ?? []), made]);
    }
  }
  return clusters;
}

function marker(members, onclick) {
  const [first] = members;
  const isSingle = members.length === 1;
  const label = isSingle ? `${first.name ?? first.address} (${first.precision})` : count(members.length, "place");
  const html = h("button", {
    type: "button",
    class: isSingle ? `dot ${first.precision}` : "cluster",
    title: label,
    "aria-label": label,
  }, !isSingle && number(members.length));
  const icon = L.divIcon({ html, className: "marker", iconSize: isSingle ? [22, 22] : [36, 36] });
  return L.marker(position(first), { icon, keyboard: false }).on("click", onclick);
}
