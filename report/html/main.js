/* Builds the page from the JSON that html.c put in it. */
/* global element, enlivenNetwork, chartsSection, tablesSection, methodsSection */
'use strict';

function buildPage({result, command}) {
    const charts = chartsSection(result);
    enlivenNetwork(result);
    document.getElementById('result').after(...charts ? [charts] : [], tablesSection(result));
    document.getElementById('preparation').after(methodsSection(result, command));
    const links = [...document.querySelectorAll('section')].map(({id, firstElementChild}) =>
        element('a', {href: `#${id}`}, firstElementChild.textContent));
    document.querySelector('h1').after(element('nav', {'aria-label': 'Sections'}, links));
}

buildPage(JSON.parse(document.getElementById('data').textContent));
