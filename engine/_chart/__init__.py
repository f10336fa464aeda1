"""What a user declares: states, transitions, actions, effects and wording, checked when the chart is built."""
