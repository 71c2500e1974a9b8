# A change to one file can break another, and so can a deletion, which pre-commit passes to no hook.
# So these always run, on the whole repository.
- id: seatrial
  name: seatrial
  description: Lint the Helm, Flux and Argo CD files of the repository. Builds seatrial with Go.
  language: golang
  entry: seatrial lint
  pass_filenames: false
  always_run: true

- id: seatrial-system
  name: seatrial
  description: Lint the Helm, Flux and Argo CD files of the repository with the seatrial on PATH.
  language: system
  entry: seatrial lint
  pass_filenames: false
  always_run: true
