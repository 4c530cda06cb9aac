stands:
  - name: Example Park
    prices:
      small: 250
      large: 400
  - name: Sample Square
    prices:
      small: 300
