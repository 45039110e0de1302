//! Finds faults in a spec. Pure: a spec goes in and findings come out.
