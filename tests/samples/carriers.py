from sample_graph import iri

from epigraph.kg.vocabulary import EG


def add_to(change):
    facts = {
        EG.carrierName: "use-pnpm",
        EG.carrierVersion: 1,
        EG.carrierType: EG.skill,
        EG.carrierOrigin: EG.personal,
        EG.carrierDomain: "general",
        EG.purpose: "Installing packages.",
        EG.text: "Use pnpm.",
    }
    carrier = change.create(iri("carrier"), EG.Carrier, facts)
    file = {EG.bundledWith: carrier, EG.bundlePath: "SKILL.md", EG.exactBytes: "AA=="}
    change.generate(iri("bundled"), EG.BundledFile, file)
