# Both import the project's code, so list what it needs under `additional_dependencies`.
- id: turnchart-check
  name: state diagrams match the code
  description: Compare a state machine with its diagrams. Set args to [TARGET, SPEC...].
  entry: turnchart check
  language: python
  pass_filenames: false
  always_run: true
- id: turnchart-diagram
  name: state diagram is up to date
  description: Redraw the diagram in a document. Set args to [TARGET, --into, README.md].
  entry: turnchart diagram
  language: python
  pass_filenames: false
  always_run: true
