//! Turns a spec into the files of a project. Pure: a spec goes in and a plan comes out.
